using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>The opposite of a Bool.</summary>
    [Task(Title = "Not")]
    [Input(Title = "Value", Type = ValueType.Bool, Order = 0)]
    [Output(Title = "Result", Type = ValueType.Bool, Order = 0)]
    public class Not : Task
    {
        public override RuntimeTaskData createTaskData()
        {
            return new ResultData();
        }

        RuntimeValueData Result(RuntimeTaskData data)
        {
            return ResultData.Hold(data, !Ports.Truth(data.getValue("Value")));
        }
    }
}
