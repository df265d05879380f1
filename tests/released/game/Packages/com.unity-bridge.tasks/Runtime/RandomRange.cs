using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>As Random.Range: two Integers give an Integer below Max, and anything else a Float up to Max.</summary>
    [Task(Title = "RandomRange")]
    [Input(Title = "Min", Type = ValueType.Other, Order = 0)]
    [Input(Title = "Max", Type = ValueType.Other, Order = 1)]
    [Output(Title = "Result", Type = ValueType.Other, Order = 0)]
    public class RandomRange : Task
    {
        public override RuntimeTaskData createTaskData()
        {
            return new ResultData();
        }

        RuntimeValueData Result(RuntimeTaskData data)
        {
            // Min is read at once, since pulling Max can change the cell that Min returned.
            RuntimeValueData min = data.getValue("Min");
            bool isInteger = min != null && min.type == ValueType.Integer;
            double low = Ports.Number(min);

            RuntimeValueData max = data.getValue("Max");
            if (isInteger && max != null && max.type == ValueType.Integer)
                return ResultData.Hold(data, UnityEngine.Random.Range((int)low, max.iValue));
            return ResultData.Hold(data, UnityEngine.Random.Range((float)low, (float)Ports.Number(max)));
        }
    }
}
